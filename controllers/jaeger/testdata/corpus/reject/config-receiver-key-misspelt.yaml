# expect: spec.allInOne.config.receivers.otlp.protocols.grpc.endpont
apiVersion: jaegertracing.io/v1
kind: Jaeger
metadata:
  name: sample
spec:
  allInOne:
    config:
      receivers:
        otlp:
          protocols:
            grpc:
              endpont: 0.0.0.0:4317
