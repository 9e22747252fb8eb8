# expect: spec.allInOne.config.service.telemetry.metrics.address
apiVersion: jaegertracing.io/v1
kind: Jaeger
metadata:
  name: sample
spec:
  allInOne:
    config:
      service:
        telemetry:
          metrics:
            address: 0.0.0.0:8888
