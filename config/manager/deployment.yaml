apiVersion: apps/v1
kind: Deployment
metadata:
  name: usher
  namespace: usher-system
  labels:
    app.kubernetes.io/name: usher
spec:
  replicas: 2
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  selector:
    matchLabels:
      app.kubernetes.io/name: usher
      app.kubernetes.io/component: operator
  template:
    metadata:
      labels:
        app.kubernetes.io/name: usher
        app.kubernetes.io/component: operator
    spec:
      serviceAccountName: usher
      terminationGracePeriodSeconds: 45
      nodeSelector:
        kubernetes.io/os: linux
      # There is no runAsUser, because the image names a user and OpenShift assigns its own.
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
            app.kubernetes.io/name: usher
            app.kubernetes.io/component: operator
      - topologyKey: topology.kubernetes.io/zone
        maxSkew: 1
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels:
            app.kubernetes.io/name: usher
            app.kubernetes.io/component: operator
      containers:
      - name: usher
        # make generate copies the tag from internal/version.
        image: ghcr.io/usher-operator/usher:v0.1.0-dev
        args:
        - run
        - --leader-elect
        - --metrics-secure
        - --shutdown-delay=5s
        # make generate lists the kinds that are on by default.
        - --kinds=jaeger,collector,apicurito
        - --certs=cert-manager
        - --webhook-bind-address=:9443
        - --metrics-bind-address=:8443
        - --health-probe-bind-address=:8081
        env:
        - name: POD_NAMESPACE
          valueFrom:
            fieldRef:
              fieldPath: metadata.namespace
        # Go then collects garbage harder as the heap nears the limit, whatever the limit is changed to.
        - name: GOMEMLIMIT
          valueFrom:
            resourceFieldRef:
              resource: limits.memory
              divisor: "1"
        ports:
        - name: webhook
          containerPort: 9443
        - name: metrics
          containerPort: 8443
        - name: health
          containerPort: 8081
        livenessProbe:
          httpGet:
            path: /healthz
            port: health
          periodSeconds: 20
          timeoutSeconds: 5
        readinessProbe:
          httpGet:
            path: /readyz
            port: health
          periodSeconds: 2
          timeoutSeconds: 2
        resources:
          requests:
            cpu: 50m
            memory: 64Mi
          limits:
            memory: 512Mi
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities:
            drop: [ALL]
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - name: tmp
          mountPath: /tmp
        - name: tls
          mountPath: /var/run/usher/tls
          readOnly: true
      volumes:
      - name: tmp
        emptyDir:
          sizeLimit: 512Mi
      - name: tls
        secret:
          secretName: usher-webhook-tls
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: usher
  namespace: usher-system
  labels:
    app.kubernetes.io/name: usher
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: usher
      app.kubernetes.io/component: operator
