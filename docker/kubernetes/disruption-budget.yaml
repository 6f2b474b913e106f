apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: raypost
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: raypost
