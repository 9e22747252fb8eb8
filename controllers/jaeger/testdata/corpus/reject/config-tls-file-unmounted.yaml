# expect: spec.allInOne.config.receivers.otlp.protocols.grpc.tls.cert_file|spec.allInOne.config.receivers.otlp.protocols.grpc.tls.key_file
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
              tls:
                cert_file: /certs/a.crt
                key_file: /certs/a.key
