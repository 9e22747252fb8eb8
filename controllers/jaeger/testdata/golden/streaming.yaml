---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app: jaeger
    app.kubernetes.io/component: service-account
    app.kubernetes.io/instance: bus
    app.kubernetes.io/managed-by: jaeger-operator
    app.kubernetes.io/name: bus
    app.kubernetes.io/part-of: jaeger
  name: bus
  namespace: default
---
apiVersion: v1
data:
  query.yaml: |
    extensions:
      healthcheckv2:
        http:
          endpoint: 0.0.0.0:13133
        use_v2: true
      jaeger_query:
        enable_tracing: false
        grpc:
          endpoint: 0.0.0.0:16685
        http:
          endpoint: 0.0.0.0:16686
        storage:
          traces: primary
      jaeger_storage:
        backends:
          primary:
            cassandra:
              connection:
                servers:
                  - cassandra.storage.svc:9042
                tls:
                  insecure: true
              schema:
                keyspace: traces
    receivers:
      nop: {}
    exporters:
      nop: {}
    service:
      extensions:
        - healthcheckv2
        - jaeger_query
        - jaeger_storage
      pipelines:
        traces:
          receivers:
            - nop
          exporters:
            - nop
      telemetry:
        logs:
          encoding: json
        metrics:
          level: detailed
          readers:
            - pull:
                exporter:
                  prometheus:
                    host: 0.0.0.0
                    port: 16687
kind: ConfigMap
metadata:
  labels:
    app: jaeger
    app.kubernetes.io/component: v2-configuration
    app.kubernetes.io/instance: bus
    app.kubernetes.io/managed-by: jaeger-operator
    app.kubernetes.io/name: bus-v2-configuration
    app.kubernetes.io/part-of: jaeger
  name: bus-v2-configuration
  namespace: default
---
apiVersion: v1
data:
  collector.yaml: ZXh0ZW5zaW9uczoKICBoZWFsdGhjaGVja3YyOgogICAgaHR0cDoKICAgICAgZW5kcG9pbnQ6IDAuMC4wLjA6MTMxMzMKICAgIHVzZV92MjogdHJ1ZQogIGphZWdlcl9zdG9yYWdlOgogICAgYmFja2VuZHM6CiAgICAgIHByaW1hcnk6CiAgICAgICAgbWVtb3J5OgogICAgICAgICAgbWF4X3RyYWNlczogMQogIHJlbW90ZV9zYW1wbGluZzoKICAgIGZpbGU6CiAgICAgIHBhdGg6IC9ldGMvdXNoZXIvc2FtcGxpbmcvc2FtcGxpbmcuanNvbgogICAgZ3JwYzoKICAgICAgZW5kcG9pbnQ6IDAuMC4wLjA6NTc3OQogICAgaHR0cDoKICAgICAgZW5kcG9pbnQ6IDAuMC4wLjA6NTc3OApyZWNlaXZlcnM6CiAgamFlZ2VyOgogICAgcHJvdG9jb2xzOgogICAgICBncnBjOgogICAgICAgIGVuZHBvaW50OiAwLjAuMC4wOjE0MjUwCiAgICAgIHRocmlmdF9odHRwOgogICAgICAgIGVuZHBvaW50OiAwLjAuMC4wOjE0MjY4CiAgb3RscDoKICAgIHByb3RvY29sczoKICAgICAgZ3JwYzoKICAgICAgICBlbmRwb2ludDogMC4wLjAuMDo0MzE3CiAgICAgIGh0dHA6CiAgICAgICAgZW5kcG9pbnQ6IDAuMC4wLjA6NDMxOAogIHppcGtpbjoKICAgIGVuZHBvaW50OiAwLjAuMC4wOjk0MTEKcHJvY2Vzc29yczoKICBiYXRjaDoge30KZXhwb3J0ZXJzOgogIGthZmthOgogICAgYXV0aDoKICAgICAgc2FzbDoKICAgICAgICBtZWNoYW5pc206IFNDUkFNLVNIQS01MTIKICAgICAgICBwYXNzd29yZDogY2hhbmdlLW1lCiAgICAgICAgdXNlcm5hbWU6IGNvbGxlY3RvcgogICAgYnJva2VyczoKICAgICAgLSBrYWZrYS5idXMuc3ZjOjkwOTMKICAgIHByb2R1Y2VyOgogICAgICByZXF1aXJlZF9hY2tzOiAxCiAgICB0bHM6IHt9CiAgICB0cmFjZXM6CiAgICAgIGVuY29kaW5nOiBqYWVnZXJfcHJvdG8KICAgICAgdG9waWM6IGphZWdlci1zcGFucwpzZXJ2aWNlOgogIGV4dGVuc2lvbnM6CiAgICAtIGhlYWx0aGNoZWNrdjIKICAgIC0gamFlZ2VyX3N0b3JhZ2UKICAgIC0gcmVtb3RlX3NhbXBsaW5nCiAgcGlwZWxpbmVzOgogICAgdHJhY2VzOgogICAgICByZWNlaXZlcnM6CiAgICAgICAgLSBqYWVnZXIKICAgICAgICAtIG90bHAKICAgICAgICAtIHppcGtpbgogICAgICBwcm9jZXNzb3JzOgogICAgICAgIC0gYmF0Y2gKICAgICAgZXhwb3J0ZXJzOgogICAgICAgIC0ga2Fma2EKICB0ZWxlbWV0cnk6CiAgICBsb2dzOgogICAgICBlbmNvZGluZzoganNvbgogICAgbWV0cmljczoKICAgICAgbGV2ZWw6IGRldGFpbGVkCiAgICAgIHJlYWRlcnM6CiAgICAgICAgLSBwdWxsOgogICAgICAgICAgICBleHBvcnRlcjoKICAgICAgICAgICAgICBwcm9tZXRoZXVzOgogICAgICAgICAgICAgICAgaG9zdDogMC4wLjAuMAogICAgICAgICAgICAgICAgcG9ydDogMTQyNjkK
  ingester.yaml: ZXh0ZW5zaW9uczoKICBoZWFsdGhjaGVja3YyOgogICAgaHR0cDoKICAgICAgZW5kcG9pbnQ6IDAuMC4wLjA6MTMxMzMKICAgIHVzZV92MjogdHJ1ZQogIGphZWdlcl9zdG9yYWdlOgogICAgYmFja2VuZHM6CiAgICAgIHByaW1hcnk6CiAgICAgICAgY2Fzc2FuZHJhOgogICAgICAgICAgY29ubmVjdGlvbjoKICAgICAgICAgICAgc2VydmVyczoKICAgICAgICAgICAgICAtIGNhc3NhbmRyYS5zdG9yYWdlLnN2Yzo5MDQyCiAgICAgICAgICAgIHRsczoKICAgICAgICAgICAgICBpbnNlY3VyZTogdHJ1ZQogICAgICAgICAgc2NoZW1hOgogICAgICAgICAgICBjb21wYWN0aW9uX3dpbmRvdzogNWgzNm0KICAgICAgICAgICAgY3JlYXRlOiB0cnVlCiAgICAgICAgICAgIGRlcGVuZGVuY2llc190dGw6IDBzCiAgICAgICAgICAgIGtleXNwYWNlOiB0cmFjZXMKICAgICAgICAgICAgcmVwbGljYXRpb25fZmFjdG9yOiAyCiAgICAgICAgICAgIHRyYWNlX3R0bDogMTY4aApyZWNlaXZlcnM6CiAga2Fma2E6CiAgICBhdXRoOgogICAgICBzYXNsOgogICAgICAgIG1lY2hhbmlzbTogU0NSQU0tU0hBLTUxMgogICAgICAgIHBhc3N3b3JkOiBjaGFuZ2UtbWUKICAgICAgICB1c2VybmFtZTogaW5nZXN0ZXIKICAgIGJyb2tlcnM6CiAgICAgIC0ga2Fma2EuYnVzLnN2Yzo5MDkzCiAgICBjbGllbnRfaWQ6IGphZWdlci1pbmdlc3RlcgogICAgZ3JvdXBfaWQ6IGphZWdlci1pbmdlc3RlcgogICAgdGxzOiB7fQogICAgdHJhY2VzOgogICAgICBlbmNvZGluZzogamFlZ2VyX3Byb3RvCiAgICAgIHRvcGljOiBqYWVnZXItc3BhbnMKcHJvY2Vzc29yczoKICBiYXRjaDoge30KZXhwb3J0ZXJzOgogIGphZWdlcl9zdG9yYWdlX2V4cG9ydGVyOgogICAgdHJhY2Vfc3RvcmFnZTogcHJpbWFyeQpzZXJ2aWNlOgogIGV4dGVuc2lvbnM6CiAgICAtIGhlYWx0aGNoZWNrdjIKICAgIC0gamFlZ2VyX3N0b3JhZ2UKICBwaXBlbGluZXM6CiAgICB0cmFjZXM6CiAgICAgIHJlY2VpdmVyczoKICAgICAgICAtIGthZmthCiAgICAgIHByb2Nlc3NvcnM6CiAgICAgICAgLSBiYXRjaAogICAgICBleHBvcnRlcnM6CiAgICAgICAgLSBqYWVnZXJfc3RvcmFnZV9leHBvcnRlcgogIHRlbGVtZXRyeToKICAgIGxvZ3M6CiAgICAgIGVuY29kaW5nOiBqc29uCiAgICBtZXRyaWNzOgogICAgICBsZXZlbDogZGV0YWlsZWQKICAgICAgcmVhZGVyczoKICAgICAgICAtIHB1bGw6CiAgICAgICAgICAgIGV4cG9ydGVyOgogICAgICAgICAgICAgIHByb21ldGhldXM6CiAgICAgICAgICAgICAgICBob3N0OiAwLjAuMC4wCiAgICAgICAgICAgICAgICBwb3J0OiAxNDI3MAo=
kind: Secret
metadata:
  labels:
    app: jaeger
    app.kubernetes.io/component: v2-configuration
    app.kubernetes.io/instance: bus
    app.kubernetes.io/managed-by: jaeger-operator
    app.kubernetes.io/name: bus-v2-configuration
    app.kubernetes.io/part-of: jaeger
  name: bus-v2-configuration
  namespace: default
---
apiVersion: v1
data:
  sampling: '{"default_strategy":{"param":1,"type":"probabilistic"}}'
kind: ConfigMap
metadata:
  labels:
    app: jaeger
    app.kubernetes.io/component: sampling-configuration
    app.kubernetes.io/instance: bus
    app.kubernetes.io/managed-by: jaeger-operator
    app.kubernetes.io/name: bus-sampling-configuration
    app.kubernetes.io/part-of: jaeger
  name: bus-sampling-configuration
  namespace: default
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app: jaeger
    app.kubernetes.io/component: collector
    app.kubernetes.io/instance: bus
    app.kubernetes.io/managed-by: jaeger-operator
    app.kubernetes.io/name: bus-collector
    app.kubernetes.io/part-of: jaeger
  name: bus-collector
  namespace: default
spec:
  selector:
    matchLabels:
      app: jaeger
      app.kubernetes.io/component: collector
      app.kubernetes.io/instance: bus
      app.kubernetes.io/managed-by: jaeger-operator
      app.kubernetes.io/name: bus-collector
      app.kubernetes.io/part-of: jaeger
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      annotations:
        linkerd.io/inject: disabled
        prometheus.io/port: "14269"
        prometheus.io/scrape: "true"
        sidecar.istio.io/inject: "false"
        usher.dev/config-hash: fa0da4b371729b30
      labels:
        app: jaeger
        app.kubernetes.io/component: collector
        app.kubernetes.io/instance: bus
        app.kubernetes.io/managed-by: jaeger-operator
        app.kubernetes.io/name: bus-collector
        app.kubernetes.io/part-of: jaeger
    spec:
      containers:
      - args:
        - --config=/etc/usher/config/config.yaml
        envFrom:
        - secretRef:
            name: kafka-login
        image: quay.io/jaegertracing/jaeger:2.12.0
        livenessProbe:
          failureThreshold: 5
          httpGet:
            path: /status
            port: 13133
          initialDelaySeconds: 5
          periodSeconds: 15
        name: jaeger-collector
        ports:
        - containerPort: 9411
          name: zipkin
          protocol: TCP
        - containerPort: 14250
          name: grpc
          protocol: TCP
        - containerPort: 14268
          name: c-binary-trft
          protocol: TCP
        - containerPort: 5779
          name: grpc-sampling
          protocol: TCP
        - containerPort: 4317
          name: grpc-otlp
          protocol: TCP
        - containerPort: 4318
          name: http-otlp
          protocol: TCP
        - containerPort: 5778
          name: config-rest
          protocol: TCP
        - containerPort: 14269
          name: admin-http
          protocol: TCP
        - containerPort: 13133
          name: health
          protocol: TCP
        readinessProbe:
          httpGet:
            path: /status
            port: 13133
          initialDelaySeconds: 1
          periodSeconds: 5
        resources:
          requests:
            cpu: 200m
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
        volumeMounts:
        - mountPath: /etc/usher/config
          name: usher-config
          readOnly: true
        - mountPath: /etc/usher/sampling
          name: usher-sampling
          readOnly: true
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: bus
      volumes:
      - name: usher-config
        secret:
          items:
          - key: collector.yaml
            path: config.yaml
          secretName: bus-v2-configuration
      - configMap:
          items:
          - key: sampling
            path: sampling.json
          name: bus-sampling-configuration
        name: usher-sampling
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app: jaeger
    app.kubernetes.io/component: query
    app.kubernetes.io/instance: bus
    app.kubernetes.io/managed-by: jaeger-operator
    app.kubernetes.io/name: bus-query
    app.kubernetes.io/part-of: jaeger
  name: bus-query
  namespace: default
spec:
  selector:
    matchLabels:
      app: jaeger
      app.kubernetes.io/component: query
      app.kubernetes.io/instance: bus
      app.kubernetes.io/managed-by: jaeger-operator
      app.kubernetes.io/name: bus-query
      app.kubernetes.io/part-of: jaeger
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      annotations:
        linkerd.io/inject: disabled
        prometheus.io/port: "16687"
        prometheus.io/scrape: "true"
        sidecar.istio.io/inject: "false"
        usher.dev/config-hash: 8bdee4339d255782
      labels:
        app: jaeger
        app.kubernetes.io/component: query
        app.kubernetes.io/instance: bus
        app.kubernetes.io/managed-by: jaeger-operator
        app.kubernetes.io/name: bus-query
        app.kubernetes.io/part-of: jaeger
    spec:
      containers:
      - args:
        - --config=/etc/usher/config/config.yaml
        image: quay.io/jaegertracing/jaeger:2.12.0
        livenessProbe:
          failureThreshold: 5
          httpGet:
            path: /status
            port: 13133
          initialDelaySeconds: 5
          periodSeconds: 15
        name: jaeger-query
        ports:
        - containerPort: 16686
          name: query
          protocol: TCP
        - containerPort: 16685
          name: grpc-query
          protocol: TCP
        - containerPort: 16687
          name: admin-http
          protocol: TCP
        - containerPort: 13133
          name: health
          protocol: TCP
        readinessProbe:
          httpGet:
            path: /status
            port: 13133
          initialDelaySeconds: 1
          periodSeconds: 5
        resources: {}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
        volumeMounts:
        - mountPath: /etc/usher/config
          name: usher-config
          readOnly: true
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: bus
      volumes:
      - configMap:
          items:
          - key: query.yaml
            path: config.yaml
          name: bus-v2-configuration
        name: usher-config
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app: jaeger
    app.kubernetes.io/component: ingester
    app.kubernetes.io/instance: bus
    app.kubernetes.io/managed-by: jaeger-operator
    app.kubernetes.io/name: bus-ingester
    app.kubernetes.io/part-of: jaeger
  name: bus-ingester
  namespace: default
spec:
  replicas: 2
  selector:
    matchLabels:
      app: jaeger
      app.kubernetes.io/component: ingester
      app.kubernetes.io/instance: bus
      app.kubernetes.io/managed-by: jaeger-operator
      app.kubernetes.io/name: bus-ingester
      app.kubernetes.io/part-of: jaeger
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      annotations:
        linkerd.io/inject: disabled
        prometheus.io/port: "14270"
        prometheus.io/scrape: "true"
        sidecar.istio.io/inject: "false"
        usher.dev/config-hash: aa55a88594b17581
      labels:
        app: jaeger
        app.kubernetes.io/component: ingester
        app.kubernetes.io/instance: bus
        app.kubernetes.io/managed-by: jaeger-operator
        app.kubernetes.io/name: bus-ingester
        app.kubernetes.io/part-of: jaeger
    spec:
      containers:
      - args:
        - --config=/etc/usher/config/config.yaml
        envFrom:
        - secretRef:
            name: kafka-login
        image: quay.io/jaegertracing/jaeger:2.12.0
        livenessProbe:
          failureThreshold: 5
          httpGet:
            path: /status
            port: 13133
          initialDelaySeconds: 5
          periodSeconds: 15
        name: jaeger-ingester
        ports:
        - containerPort: 14270
          name: admin-http
          protocol: TCP
        - containerPort: 13133
          name: health
          protocol: TCP
        readinessProbe:
          httpGet:
            path: /status
            port: 13133
          initialDelaySeconds: 1
          periodSeconds: 5
        resources: {}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
        volumeMounts:
        - mountPath: /etc/usher/config
          name: usher-config
          readOnly: true
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: bus
      volumes:
      - name: usher-config
        secret:
          items:
          - key: ingester.yaml
            path: config.yaml
          secretName: bus-v2-configuration
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: jaeger
    app.kubernetes.io/component: service-collector
    app.kubernetes.io/instance: bus
    app.kubernetes.io/managed-by: jaeger-operator
    app.kubernetes.io/name: bus-collector
    app.kubernetes.io/part-of: jaeger
  name: bus-collector
  namespace: default
spec:
  ports:
  - name: http-zipkin
    port: 9411
    protocol: TCP
    targetPort: 9411
  - name: grpc-jaeger
    port: 14250
    protocol: TCP
    targetPort: 14250
  - name: http-c-binary-trft
    port: 14268
    protocol: TCP
    targetPort: 14268
  - name: grpc-otlp
    port: 4317
    protocol: TCP
    targetPort: 4317
  - name: http-otlp
    port: 4318
    protocol: TCP
    targetPort: 4318
  - name: http-sampling
    port: 5778
    protocol: TCP
    targetPort: 5778
  - name: grpc-sampling
    port: 5779
    protocol: TCP
    targetPort: 5779
  - name: http-c-tchan-trft
    port: 14267
    protocol: TCP
    targetPort: 14267
  - name: admin-http
    port: 14269
    protocol: TCP
    targetPort: 14269
  selector:
    app: jaeger
    app.kubernetes.io/component: collector
    app.kubernetes.io/instance: bus
    app.kubernetes.io/managed-by: jaeger-operator
    app.kubernetes.io/name: bus-collector
    app.kubernetes.io/part-of: jaeger
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    prometheus.io/scrape: "false"
    service.beta.openshift.io/serving-cert-secret-name: bus-collector-headless-tls
  labels:
    app: jaeger
    app.kubernetes.io/component: service-collector
    app.kubernetes.io/instance: bus
    app.kubernetes.io/managed-by: jaeger-operator
    app.kubernetes.io/name: bus-collector
    app.kubernetes.io/part-of: jaeger
  name: bus-collector-headless
  namespace: default
spec:
  clusterIP: None
  ports:
  - name: http-zipkin
    port: 9411
    protocol: TCP
    targetPort: 9411
  - name: grpc-jaeger
    port: 14250
    protocol: TCP
    targetPort: 14250
  - name: http-c-binary-trft
    port: 14268
    protocol: TCP
    targetPort: 14268
  - name: grpc-otlp
    port: 4317
    protocol: TCP
    targetPort: 4317
  - name: http-otlp
    port: 4318
    protocol: TCP
    targetPort: 4318
  - name: http-sampling
    port: 5778
    protocol: TCP
    targetPort: 5778
  - name: grpc-sampling
    port: 5779
    protocol: TCP
    targetPort: 5779
  - name: http-c-tchan-trft
    port: 14267
    protocol: TCP
    targetPort: 14267
  - name: admin-http
    port: 14269
    protocol: TCP
    targetPort: 14269
  selector:
    app: jaeger
    app.kubernetes.io/component: collector
    app.kubernetes.io/instance: bus
    app.kubernetes.io/managed-by: jaeger-operator
    app.kubernetes.io/name: bus-collector
    app.kubernetes.io/part-of: jaeger
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: jaeger
    app.kubernetes.io/component: service-query
    app.kubernetes.io/instance: bus
    app.kubernetes.io/managed-by: jaeger-operator
    app.kubernetes.io/name: bus-query
    app.kubernetes.io/part-of: jaeger
  name: bus-query
  namespace: default
spec:
  ports:
  - name: http-query
    port: 16686
    protocol: TCP
    targetPort: 16686
  - name: grpc-query
    port: 16685
    protocol: TCP
    targetPort: 16685
  - name: admin-http
    port: 16687
    protocol: TCP
    targetPort: 16687
  selector:
    app: jaeger
    app.kubernetes.io/component: query
    app.kubernetes.io/instance: bus
    app.kubernetes.io/managed-by: jaeger-operator
    app.kubernetes.io/name: bus-query
    app.kubernetes.io/part-of: jaeger
  type: ClusterIP
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  labels:
    app: jaeger
    app.kubernetes.io/component: hpa-collector
    app.kubernetes.io/instance: bus
    app.kubernetes.io/managed-by: jaeger-operator
    app.kubernetes.io/name: bus-collector
    app.kubernetes.io/part-of: jaeger
  name: bus-collector
  namespace: default
spec:
  maxReplicas: 100
  metrics:
  - resource:
      name: cpu
      target:
        averageUtilization: 90
        type: Utilization
    type: Resource
  minReplicas: 1
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: bus-collector
---
apiVersion: batch/v1
kind: CronJob
metadata:
  labels:
    app: jaeger
    app.kubernetes.io/component: spark-dependencies
    app.kubernetes.io/instance: bus
    app.kubernetes.io/managed-by: jaeger-operator
    app.kubernetes.io/name: bus-spark-dependencies
    app.kubernetes.io/part-of: jaeger
  name: bus-spark-dependencies
  namespace: default
spec:
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      template:
        metadata:
          annotations:
            linkerd.io/inject: disabled
            prometheus.io/scrape: "false"
            sidecar.istio.io/inject: "false"
          labels:
            app: jaeger
            app.kubernetes.io/component: spark-dependencies
            app.kubernetes.io/instance: bus
            app.kubernetes.io/managed-by: jaeger-operator
            app.kubernetes.io/name: bus-spark-dependencies
            app.kubernetes.io/part-of: jaeger
        spec:
          containers:
          - env:
            - name: STORAGE
              value: cassandra
            - name: CASSANDRA_CONTACT_POINTS
              value: cassandra.storage.svc:9042
            - name: CASSANDRA_KEYSPACE
              value: traces
            image: ghcr.io/jaegertracing/spark-dependencies/spark-dependencies:v0.7.2-cassandra
            name: bus-spark-dependencies
            resources: {}
            securityContext:
              allowPrivilegeEscalation: false
              capabilities:
                drop:
                - ALL
          enableServiceLinks: false
          restartPolicy: Never
          securityContext:
            runAsNonRoot: true
            seccompProfile:
              type: RuntimeDefault
          serviceAccountName: bus
  schedule: 55 23 * * *
