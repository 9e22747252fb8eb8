ports: {webhook: 9443, health: 8081}
