# expect: spec.allInOne.config.processors.memory_limiter.limit_mib
apiVersion: jaegertracing.io/v1
kind: Jaeger
metadata:
  name: sample
spec:
  allInOne:
    config:
      processors:
        memory_limiter:
          check_interval: 1s
          limit_mib: 400Mi
      service:
        pipelines:
          traces:
            processors:
            - memory_limiter
