group: actions.summerwind.dev
kind: HorizontalRunnerAutoscaler
plural: horizontalrunnerautoscalers
versions: [v1alpha1]
anyVersion: true

shape:
  spec.maxReplicas: integer
  spec.metrics[].scaleDownAdjustment: integer
  spec.metrics[].scaleDownFactor: string
  spec.metrics[].scaleDownThreshold: string
  spec.metrics[].scaleUpAdjustment: integer
  spec.metrics[].scaleUpFactor: string
  spec.metrics[].scaleUpThreshold: string
  spec.metrics[].type: string
  spec.minReplicas: integer
  spec.scaleUpTriggers[]: map
