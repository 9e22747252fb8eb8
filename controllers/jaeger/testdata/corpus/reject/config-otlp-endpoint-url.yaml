# expect: spec.allInOne.config.receivers.otlp.protocols.http.endpoint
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
            http:
              endpoint: http://127.0.0.1:4318
