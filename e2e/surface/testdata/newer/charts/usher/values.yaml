ports: {webhook: "9443", probes: "8081"}
