# MinIO with a bucket named lake, and a Trino whose catalog lake is `firn serve` on this machine.
# Trino shares the machine's network, because `firn serve` listens on loopback alone.
services:
  minio:
    image: minio/minio:RELEASE.2025-01-20T14-49-07Z
    entrypoint: [sh, -c, mkdir -p /data/lake && exec minio server /data]
    environment:
      MINIO_ROOT_USER: testkey
      MINIO_ROOT_PASSWORD: testsecret
    ports: ["127.0.0.1:9000:9000"]
    volumes: ["minio:/data"]

  trino:
    image: trinodb/trino:483
    network_mode: host
    environment:
      JAVA_TOOL_OPTIONS: -Dnode.bind-ip=127.0.0.1 -Dnode.internal-address=127.0.0.1 # It asks for no password.
    volumes: ["./lake.properties:/etc/trino/catalog/lake.properties:ro"]

volumes:
  minio:
