lookups: [secrets, autoscalingrunnersets]
