apiVersion: v1
kind: Service
metadata:
  name: raypost
spec:
  selector:
    app.kubernetes.io/name: raypost
  ports:
    - name: http
      port: 80
      targetPort: http
