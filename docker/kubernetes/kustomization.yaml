# kubectl apply --kustomize docker/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - deployment.yaml
  - service.yaml
  - autoscaler.yaml
  - disruption-budget.yaml

labels:
  - pairs:
      app.kubernetes.io/name: raypost

images:
  - name: raypost
    newName: raypost # where you pushed the image
    newTag: latest

# The Secret is made from a file named token beside this one. A new token restarts the pods in turn.
secretGenerator:
  - name: raypost-token
    files: [token]
