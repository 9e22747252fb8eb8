---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app: jaeger
    app.kubernetes.io/component: service-account
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: jaeger-operator
    app.kubernetes.io/name: shop
    app.kubernetes.io/part-of: jaeger
  name: shop
  namespace: default
---
apiVersion: v1
data:
  ES_PASSWORD: Y2hhbmdlLW1l
  ES_USERNAME: amFlZ2Vy
  collector.yaml: ZXh0ZW5zaW9uczoKICBoZWFsdGhjaGVja3YyOgogICAgaHR0cDoKICAgICAgZW5kcG9pbnQ6IDAuMC4wLjA6MTMxMzMKICAgIHVzZV92MjogdHJ1ZQogIGphZWdlcl9zdG9yYWdlOgogICAgYmFja2VuZHM6CiAgICAgIHByaW1hcnk6CiAgICAgICAgZWxhc3RpY3NlYXJjaDoKICAgICAgICAgIGF1dGg6CiAgICAgICAgICAgIGJhc2ljOgogICAgICAgICAgICAgIHBhc3N3b3JkOiBjaGFuZ2UtbWUKICAgICAgICAgICAgICB1c2VybmFtZTogamFlZ2VyCiAgICAgICAgICBodHRwX2NvbXByZXNzaW9uOiBmYWxzZQogICAgICAgICAgaW5kaWNlczoKICAgICAgICAgICAgaW5kZXhfcHJlZml4OiBzaG9wCiAgICAgICAgICBzZXJ2ZXJfdXJsczoKICAgICAgICAgICAgLSBodHRwczovL3NlYXJjaC5zdG9yYWdlLnN2Yzo5MjAwCiAgICAgICAgICB0bHM6CiAgICAgICAgICAgIGNhX2ZpbGU6IC9zZWFyY2gtY2EvY2EuY3J0CiAgICAgICAgICB1c2VfYWxpYXNlczogdHJ1ZQogIHJlbW90ZV9zYW1wbGluZzoKICAgIGZpbGU6CiAgICAgIHBhdGg6IC9ldGMvdXNoZXIvc2FtcGxpbmcvc2FtcGxpbmcuanNvbgogICAgZ3JwYzoKICAgICAgZW5kcG9pbnQ6IDAuMC4wLjA6NTc3OQogICAgaHR0cDoKICAgICAgZW5kcG9pbnQ6IDAuMC4wLjA6NTc3OApyZWNlaXZlcnM6CiAgamFlZ2VyOgogICAgcHJvdG9jb2xzOgogICAgICBncnBjOgogICAgICAgIGVuZHBvaW50OiAwLjAuMC4wOjE0MjUwCiAgICAgIHRocmlmdF9odHRwOgogICAgICAgIGVuZHBvaW50OiAwLjAuMC4wOjE0MjY4CiAgb3RscDoKICAgIHByb3RvY29sczoKICAgICAgZ3JwYzoKICAgICAgICBlbmRwb2ludDogMC4wLjAuMDo0MzE3CiAgICAgIGh0dHA6CiAgICAgICAgZW5kcG9pbnQ6IDAuMC4wLjA6NDMxOAogIHppcGtpbjoKICAgIGVuZHBvaW50OiAwLjAuMC4wOjk0MTEKcHJvY2Vzc29yczoKICBiYXRjaDoge30KZXhwb3J0ZXJzOgogIGphZWdlcl9zdG9yYWdlX2V4cG9ydGVyOgogICAgdHJhY2Vfc3RvcmFnZTogcHJpbWFyeQpzZXJ2aWNlOgogIGV4dGVuc2lvbnM6CiAgICAtIGhlYWx0aGNoZWNrdjIKICAgIC0gamFlZ2VyX3N0b3JhZ2UKICAgIC0gcmVtb3RlX3NhbXBsaW5nCiAgcGlwZWxpbmVzOgogICAgdHJhY2VzOgogICAgICByZWNlaXZlcnM6CiAgICAgICAgLSBqYWVnZXIKICAgICAgICAtIG90bHAKICAgICAgICAtIHppcGtpbgogICAgICBwcm9jZXNzb3JzOgogICAgICAgIC0gYmF0Y2gKICAgICAgZXhwb3J0ZXJzOgogICAgICAgIC0gamFlZ2VyX3N0b3JhZ2VfZXhwb3J0ZXIKICB0ZWxlbWV0cnk6CiAgICBsb2dzOgogICAgICBlbmNvZGluZzoganNvbgogICAgbWV0cmljczoKICAgICAgbGV2ZWw6IGRldGFpbGVkCiAgICAgIHJlYWRlcnM6CiAgICAgICAgLSBwdWxsOgogICAgICAgICAgICBleHBvcnRlcjoKICAgICAgICAgICAgICBwcm9tZXRoZXVzOgogICAgICAgICAgICAgICAgaG9zdDogMC4wLjAuMAogICAgICAgICAgICAgICAgcG9ydDogMTQyNjkK
  query.yaml: ZXh0ZW5zaW9uczoKICBoZWFsdGhjaGVja3YyOgogICAgaHR0cDoKICAgICAgZW5kcG9pbnQ6IDAuMC4wLjA6MTMxMzMKICAgIHVzZV92MjogdHJ1ZQogIGphZWdlcl9xdWVyeToKICAgIGVuYWJsZV90cmFjaW5nOiBmYWxzZQogICAgZ3JwYzoKICAgICAgZW5kcG9pbnQ6IDAuMC4wLjA6MTY2ODUKICAgIGh0dHA6CiAgICAgIGVuZHBvaW50OiAwLjAuMC4wOjE2Njg2CiAgICBzdG9yYWdlOgogICAgICB0cmFjZXM6IHByaW1hcnkKICAgIHVpOgogICAgICBjb25maWdfZmlsZTogL2V0Yy91c2hlci91aS91aS5qc29uCiAgamFlZ2VyX3N0b3JhZ2U6CiAgICBiYWNrZW5kczoKICAgICAgcHJpbWFyeToKICAgICAgICBlbGFzdGljc2VhcmNoOgogICAgICAgICAgYXV0aDoKICAgICAgICAgICAgYmFzaWM6CiAgICAgICAgICAgICAgcGFzc3dvcmQ6IGNoYW5nZS1tZQogICAgICAgICAgICAgIHVzZXJuYW1lOiBqYWVnZXIKICAgICAgICAgIGNyZWF0ZV9tYXBwaW5nczogZmFsc2UKICAgICAgICAgIGh0dHBfY29tcHJlc3Npb246IGZhbHNlCiAgICAgICAgICBpbmRpY2VzOgogICAgICAgICAgICBpbmRleF9wcmVmaXg6IHNob3AKICAgICAgICAgIHNlcnZlcl91cmxzOgogICAgICAgICAgICAtIGh0dHBzOi8vc2VhcmNoLnN0b3JhZ2Uuc3ZjOjkyMDAKICAgICAgICAgIHRsczoKICAgICAgICAgICAgY2FfZmlsZTogL3NlYXJjaC1jYS9jYS5jcnQKICAgICAgICAgIHVzZV9hbGlhc2VzOiB0cnVlCnJlY2VpdmVyczoKICBub3A6IHt9CmV4cG9ydGVyczoKICBub3A6IHt9CnNlcnZpY2U6CiAgZXh0ZW5zaW9uczoKICAgIC0gaGVhbHRoY2hlY2t2MgogICAgLSBqYWVnZXJfcXVlcnkKICAgIC0gamFlZ2VyX3N0b3JhZ2UKICBwaXBlbGluZXM6CiAgICB0cmFjZXM6CiAgICAgIHJlY2VpdmVyczoKICAgICAgICAtIG5vcAogICAgICBleHBvcnRlcnM6CiAgICAgICAgLSBub3AKICB0ZWxlbWV0cnk6CiAgICBsb2dzOgogICAgICBlbmNvZGluZzoganNvbgogICAgbWV0cmljczoKICAgICAgbGV2ZWw6IGRldGFpbGVkCiAgICAgIHJlYWRlcnM6CiAgICAgICAgLSBwdWxsOgogICAgICAgICAgICBleHBvcnRlcjoKICAgICAgICAgICAgICBwcm9tZXRoZXVzOgogICAgICAgICAgICAgICAgaG9zdDogMC4wLjAuMAogICAgICAgICAgICAgICAgcG9ydDogMTY2ODcK
kind: Secret
metadata:
  labels:
    app: jaeger
    app.kubernetes.io/component: v2-configuration
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: jaeger-operator
    app.kubernetes.io/name: shop-v2-configuration
    app.kubernetes.io/part-of: jaeger
  name: shop-v2-configuration
  namespace: default
---
apiVersion: v1
data:
  sampling: '{"default_strategy":{"param":0.1,"type":"probabilistic"}}'
kind: ConfigMap
metadata:
  labels:
    app: jaeger
    app.kubernetes.io/component: sampling-configuration
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: jaeger-operator
    app.kubernetes.io/name: shop-sampling-configuration
    app.kubernetes.io/part-of: jaeger
  name: shop-sampling-configuration
  namespace: default
---
apiVersion: v1
data:
  ui: '{"dependencies":{"menuEnabled":false}}'
kind: ConfigMap
metadata:
  labels:
    app: jaeger
    app.kubernetes.io/component: ui-configuration
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: jaeger-operator
    app.kubernetes.io/name: shop-ui-configuration
    app.kubernetes.io/part-of: jaeger
  name: shop-ui-configuration
  namespace: default
---
apiVersion: batch/v1
kind: Job
metadata:
  labels:
    app: jaeger
    app.kubernetes.io/component: job-es-rollover-create-mapping
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: jaeger-operator
    app.kubernetes.io/name: shop-es-rollover-create-mapping
    app.kubernetes.io/part-of: jaeger
  name: shop-es-rollover-create-mapping
  namespace: default
spec:
  backoffLimit: 1000
  template:
    metadata:
      annotations:
        linkerd.io/inject: disabled
        prometheus.io/scrape: "false"
        sidecar.istio.io/inject: "false"
      labels:
        app: jaeger
        app.kubernetes.io/component: job-es-rollover-create-mapping
        app.kubernetes.io/instance: shop
        app.kubernetes.io/managed-by: jaeger-operator
        app.kubernetes.io/name: shop-es-rollover-create-mapping
        app.kubernetes.io/part-of: jaeger
    spec:
      containers:
      - args:
        - init
        - https://search.storage.svc:9200
        env:
        - name: INDEX_PREFIX
          value: shop
        - name: ES_USERNAME
          valueFrom:
            secretKeyRef:
              key: ES_USERNAME
              name: shop-v2-configuration
        - name: ES_PASSWORD
          valueFrom:
            secretKeyRef:
              key: ES_PASSWORD
              name: shop-v2-configuration
        - name: ES_TLS_ENABLED
          value: "true"
        - name: ES_TLS_CA
          value: /search-ca/ca.crt
        envFrom:
        - secretRef:
            name: search-login
        image: quay.io/jaegertracing/jaeger-es-rollover:1.75.0
        name: shop-es-rollover-create-mapping
        resources: {}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
        volumeMounts:
        - mountPath: /search-ca
          name: search-ca
      enableServiceLinks: false
      restartPolicy: OnFailure
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: shop
      volumes:
      - name: search-ca
        secret:
          secretName: search-ca
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app: jaeger
    app.kubernetes.io/component: collector
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: jaeger-operator
    app.kubernetes.io/name: shop-collector
    app.kubernetes.io/part-of: jaeger
  name: shop-collector
  namespace: default
spec:
  selector:
    matchLabels:
      app: jaeger
      app.kubernetes.io/component: collector
      app.kubernetes.io/instance: shop
      app.kubernetes.io/managed-by: jaeger-operator
      app.kubernetes.io/name: shop-collector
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
        usher.dev/config-hash: ef2c46008afe9a82
      labels:
        app: jaeger
        app.kubernetes.io/component: collector
        app.kubernetes.io/instance: shop
        app.kubernetes.io/managed-by: jaeger-operator
        app.kubernetes.io/name: shop-collector
        app.kubernetes.io/part-of: jaeger
    spec:
      containers:
      - args:
        - --config=/etc/usher/config/config.yaml
        envFrom:
        - secretRef:
            name: search-login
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
            cpu: 500m
            memory: 512Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
        volumeMounts:
        - mountPath: /search-ca
          name: search-ca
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
      serviceAccountName: shop
      volumes:
      - name: search-ca
        secret:
          secretName: search-ca
      - name: usher-config
        secret:
          items:
          - key: collector.yaml
            path: config.yaml
          secretName: shop-v2-configuration
      - configMap:
          items:
          - key: sampling
            path: sampling.json
          name: shop-sampling-configuration
        name: usher-sampling
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app: jaeger
    app.kubernetes.io/component: query
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: jaeger-operator
    app.kubernetes.io/name: shop-query
    app.kubernetes.io/part-of: jaeger
  name: shop-query
  namespace: default
spec:
  selector:
    matchLabels:
      app: jaeger
      app.kubernetes.io/component: query
      app.kubernetes.io/instance: shop
      app.kubernetes.io/managed-by: jaeger-operator
      app.kubernetes.io/name: shop-query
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
        usher.dev/config-hash: c7e4d533a6f07545
      labels:
        app: jaeger
        app.kubernetes.io/component: query
        app.kubernetes.io/instance: shop
        app.kubernetes.io/managed-by: jaeger-operator
        app.kubernetes.io/name: shop-query
        app.kubernetes.io/part-of: jaeger
    spec:
      containers:
      - args:
        - --config=/etc/usher/config/config.yaml
        envFrom:
        - secretRef:
            name: search-login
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
        - mountPath: /search-ca
          name: search-ca
        - mountPath: /etc/usher/config
          name: usher-config
          readOnly: true
        - mountPath: /etc/usher/ui
          name: usher-ui
          readOnly: true
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: shop
      volumes:
      - name: search-ca
        secret:
          secretName: search-ca
      - name: usher-config
        secret:
          items:
          - key: query.yaml
            path: config.yaml
          secretName: shop-v2-configuration
      - configMap:
          items:
          - key: ui
            path: ui.json
          name: shop-ui-configuration
        name: usher-ui
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: jaeger
    app.kubernetes.io/component: service-collector
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: jaeger-operator
    app.kubernetes.io/name: shop-collector
    app.kubernetes.io/part-of: jaeger
  name: shop-collector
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
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: jaeger-operator
    app.kubernetes.io/name: shop-collector
    app.kubernetes.io/part-of: jaeger
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    prometheus.io/scrape: "false"
    service.beta.openshift.io/serving-cert-secret-name: shop-collector-headless-tls
  labels:
    app: jaeger
    app.kubernetes.io/component: service-collector
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: jaeger-operator
    app.kubernetes.io/name: shop-collector
    app.kubernetes.io/part-of: jaeger
  name: shop-collector-headless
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
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: jaeger-operator
    app.kubernetes.io/name: shop-collector
    app.kubernetes.io/part-of: jaeger
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app: jaeger
    app.kubernetes.io/component: service-query
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: jaeger-operator
    app.kubernetes.io/name: shop-query
    app.kubernetes.io/part-of: jaeger
  name: shop-query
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
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: jaeger-operator
    app.kubernetes.io/name: shop-query
    app.kubernetes.io/part-of: jaeger
  type: ClusterIP
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  labels:
    app: jaeger
    app.kubernetes.io/component: hpa-collector
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: jaeger-operator
    app.kubernetes.io/name: shop-collector
    app.kubernetes.io/part-of: jaeger
  name: shop-collector
  namespace: default
spec:
  maxReplicas: 10
  metrics:
  - resource:
      name: cpu
      target:
        averageUtilization: 90
        type: Utilization
    type: Resource
  - resource:
      name: memory
      target:
        averageUtilization: 90
        type: Utilization
    type: Resource
  minReplicas: 2
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: shop-collector
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  labels:
    app: jaeger
    app.kubernetes.io/component: query-ingress
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: jaeger-operator
    app.kubernetes.io/name: shop-query
    app.kubernetes.io/part-of: jaeger
  name: shop-query
  namespace: default
spec:
  rules:
  - host: traces.example.com
    http:
      paths:
      - backend:
          service:
            name: shop-query
            port:
              number: 16686
        pathType: ImplementationSpecific
  tls:
  - hosts:
    - traces.example.com
    secretName: traces-example-com
---
apiVersion: batch/v1
kind: CronJob
metadata:
  labels:
    app: jaeger
    app.kubernetes.io/component: cronjob-es-index-cleaner
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: jaeger-operator
    app.kubernetes.io/name: shop-es-index-cleaner
    app.kubernetes.io/part-of: jaeger
  name: shop-es-index-cleaner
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
            app.kubernetes.io/component: cronjob-es-index-cleaner
            app.kubernetes.io/instance: shop
            app.kubernetes.io/managed-by: jaeger-operator
            app.kubernetes.io/name: shop-es-index-cleaner
            app.kubernetes.io/part-of: jaeger
        spec:
          containers:
          - args:
            - "16"
            - https://search.storage.svc:9200
            env:
            - name: INDEX_PREFIX
              value: shop
            - name: ES_USERNAME
              valueFrom:
                secretKeyRef:
                  key: ES_USERNAME
                  name: shop-v2-configuration
            - name: ES_PASSWORD
              valueFrom:
                secretKeyRef:
                  key: ES_PASSWORD
                  name: shop-v2-configuration
            - name: ES_TLS_ENABLED
              value: "true"
            - name: ES_TLS_CA
              value: /search-ca/ca.crt
            - name: ROLLOVER
              value: "true"
            envFrom:
            - secretRef:
                name: search-login
            image: quay.io/jaegertracing/jaeger-es-index-cleaner:1.75.0
            name: shop-es-index-cleaner
            resources: {}
            securityContext:
              allowPrivilegeEscalation: false
              capabilities:
                drop:
                - ALL
            volumeMounts:
            - mountPath: /search-ca
              name: search-ca
          enableServiceLinks: false
          restartPolicy: Never
          securityContext:
            runAsNonRoot: true
            seccompProfile:
              type: RuntimeDefault
          serviceAccountName: shop
          volumes:
          - name: search-ca
            secret:
              secretName: search-ca
  schedule: 55 23 * * *
---
apiVersion: batch/v1
kind: CronJob
metadata:
  labels:
    app: jaeger
    app.kubernetes.io/component: cronjob-es-rollover
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: jaeger-operator
    app.kubernetes.io/name: shop-es-rollover
    app.kubernetes.io/part-of: jaeger
  name: shop-es-rollover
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
            app.kubernetes.io/component: cronjob-es-rollover
            app.kubernetes.io/instance: shop
            app.kubernetes.io/managed-by: jaeger-operator
            app.kubernetes.io/name: shop-es-rollover
            app.kubernetes.io/part-of: jaeger
        spec:
          containers:
          - args:
            - rollover
            - https://search.storage.svc:9200
            env:
            - name: INDEX_PREFIX
              value: shop
            - name: ES_USERNAME
              valueFrom:
                secretKeyRef:
                  key: ES_USERNAME
                  name: shop-v2-configuration
            - name: ES_PASSWORD
              valueFrom:
                secretKeyRef:
                  key: ES_PASSWORD
                  name: shop-v2-configuration
            - name: ES_TLS_ENABLED
              value: "true"
            - name: ES_TLS_CA
              value: /search-ca/ca.crt
            - name: CONDITIONS
              value: '{"max_age": "1d"}'
            envFrom:
            - secretRef:
                name: search-login
            image: quay.io/jaegertracing/jaeger-es-rollover:1.75.0
            name: shop-es-rollover
            resources: {}
            securityContext:
              allowPrivilegeEscalation: false
              capabilities:
                drop:
                - ALL
            volumeMounts:
            - mountPath: /search-ca
              name: search-ca
          enableServiceLinks: false
          restartPolicy: OnFailure
          securityContext:
            runAsNonRoot: true
            seccompProfile:
              type: RuntimeDefault
          serviceAccountName: shop
          volumes:
          - name: search-ca
            secret:
              secretName: search-ca
  schedule: 0 0 * * *
---
apiVersion: batch/v1
kind: CronJob
metadata:
  labels:
    app: jaeger
    app.kubernetes.io/component: cronjob-es-lookback
    app.kubernetes.io/instance: shop
    app.kubernetes.io/managed-by: jaeger-operator
    app.kubernetes.io/name: shop-es-lookback
    app.kubernetes.io/part-of: jaeger
  name: shop-es-lookback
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
            app.kubernetes.io/component: cronjob-es-lookback
            app.kubernetes.io/instance: shop
            app.kubernetes.io/managed-by: jaeger-operator
            app.kubernetes.io/name: shop-es-lookback
            app.kubernetes.io/part-of: jaeger
        spec:
          containers:
          - args:
            - lookback
            - https://search.storage.svc:9200
            env:
            - name: INDEX_PREFIX
              value: shop
            - name: ES_USERNAME
              valueFrom:
                secretKeyRef:
                  key: ES_USERNAME
                  name: shop-v2-configuration
            - name: ES_PASSWORD
              valueFrom:
                secretKeyRef:
                  key: ES_PASSWORD
                  name: shop-v2-configuration
            - name: ES_TLS_ENABLED
              value: "true"
            - name: ES_TLS_CA
              value: /search-ca/ca.crt
            - name: UNIT
              value: hours
            - name: UNIT_COUNT
              value: "336"
            envFrom:
            - secretRef:
                name: search-login
            image: quay.io/jaegertracing/jaeger-es-rollover:1.75.0
            name: shop-es-lookback
            resources: {}
            securityContext:
              allowPrivilegeEscalation: false
              capabilities:
                drop:
                - ALL
            volumeMounts:
            - mountPath: /search-ca
              name: search-ca
          enableServiceLinks: false
          restartPolicy: OnFailure
          securityContext:
            runAsNonRoot: true
            seccompProfile:
              type: RuntimeDefault
          serviceAccountName: shop
          volumes:
          - name: search-ca
            secret:
              secretName: search-ca
  schedule: 0 0 * * *
