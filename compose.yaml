# Put your catalog, and any shop.toml and packs, in ./shop, and POSTGRES_PASSWORD in .env. Then:
#   docker compose run --rm shelftalk import /store/products.csv
#   docker compose up
services:
  shelftalk:
    build: .
    command: [serve, --host, 0.0.0.0, --workers, "2"]
    env_file: .env  # also for keys, and any other SHELFTALK_* setting
    environment:
      SHELFTALK_STORE: /store
      SHELFTALK_DATABASE_URL: postgresql://shelftalk@postgres/shelftalk
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
      SHELFTALK_CHROMA_URL: http://chroma:8000
      # A proxy on this host arrives from the network's gateway, and only it may say who the shopper is. Keep the port
      # on 127.0.0.1. For a proxy in a container, put its own address in .env; never "*", which lets anyone forge one.
      FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-${SHOP_NETWORK:-172.30.87}.1}
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["./shop:/store:ro", "models:/home/shelftalk/.cache"]
    depends_on:
      postgres: { condition: service_healthy }
      chroma: { condition: service_started }
    restart: unless-stopped
  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: shelftalk
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, shelftalk]
      interval: 3s
      retries: 20
    volumes: ["postgres:/var/lib/postgresql/data"]
    restart: unless-stopped
  chroma:
    image: chromadb/chroma:1.5.9
    volumes: ["chroma:/data"]
    restart: unless-stopped
networks:
  default:
    ipam:
      config:  # fixed, so that the gateway is known; if this range is taken, set SHOP_NETWORK in .env
        - subnet: ${SHOP_NETWORK:-172.30.87}.0/24
          gateway: ${SHOP_NETWORK:-172.30.87}.1
volumes:
  postgres:
  chroma:
  models:
