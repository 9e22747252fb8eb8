# expect: spec.allInOne.config.receivers.otlp.protocols.grpc.auth.authenticator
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
              auth:
                authenticator: basicauth
