apiVersion: apps/v1
kind: Deployment
metadata:
  name: raypost
spec:
  # No count of replicas: the autoscaler owns it.
  selector:
    matchLabels:
      app.kubernetes.io/name: raypost
  strategy:
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  template:
    metadata:
      labels:
        app.kubernetes.io/name: raypost
    spec:
      # Else the Service would set RAYPOST_PORT=tcp://..., which the server reads as --port.
      enableServiceLinks: false
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 75 # the drain delay, and --drain-timeout
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: raypost
      containers:
        - name: raypost
          image: raypost
          ports:
            - name: http
              containerPort: 8080
          env:
            - name: RAYPOST_TOKEN
              valueFrom:
                secretKeyRef:
                  name: raypost-token
                  key: token
            # Requests still arrive after SIGTERM, until every node has dropped the endpoint.
            - name: RAYPOST_DRAIN_DELAY
              value: "10"
          # The server starts a worker for each CPU of the limit, and budgets half of the memory.
          resources:
            requests:
              cpu: "2"
              memory: 4Gi
            limits:
              cpu: "2"
              memory: 4Gi
          readinessProbe:
            httpGet:
              path: /readyz
              port: http
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            httpGet:
              path: /healthz
              port: http
            periodSeconds: 10
            timeoutSeconds: 5
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
