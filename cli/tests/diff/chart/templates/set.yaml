{{- if not .Values.controllerServiceAccount }}
{{- fail "only a cluster knows the controller; set controllerServiceAccount" }}
{{- end }}
apiVersion: actions.github.com/v1alpha1
kind: AutoscalingRunnerSet
metadata:
  name: {{ .Release.Name }}
  labels:
    helm.sh/chart: gha-rs-{{ .Chart.Version }}
    app.kubernetes.io/version: {{ .Chart.Version }}
    app.kubernetes.io/part-of: gha-rs
    app.kubernetes.io/component: autoscaling-runner-set
    actions.github.com/scale-set-name: {{ .Release.Name }}
    actions.github.com/scale-set-namespace: {{ .Release.Namespace }}
  annotations: {{ toJson .Values.annotations }}
spec:
  githubConfigUrl: {{ .Values.githubConfigUrl }}
  githubConfigSecret: github-app
  maxRunners: {{ .Values.maxRunners | default 1 }}
  template:
    spec:
      restartPolicy: Never
      serviceAccountName: runner
      containers:
      - name: {{ .Values.container }}
        image: {{ .Values.image | default (printf "runner:%s" .Chart.AppVersion) }}
