# Three replicas behind HAProxy, at http://127.0.0.1:8080. It needs the image from `make image`,
# and RAYPOST_TOKEN in the environment or in a file .env beside this one.
name: raypost

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  logging:
    driver: local # rotates its files

x-replica: &replica
  <<: *confined
  image: ${IMAGE:-raypost}
  environment:
    RAYPOST_TOKEN: ${RAYPOST_TOKEN:?choose a token, such as the output of openssl rand -hex 24}
    RAYPOST_DRAIN_DELAY: "3" # for HAProxy to notice
  mem_limit: ${REPLICA_MEMORY:-4g} # the server takes half of this as its budget
  stop_grace_period: 70s # the delay, and --drain-timeout

# The replicas have names, not a count, so that they can be replaced one at a time.
services:
  replica-1: *replica
  replica-2: *replica
  replica-3: *replica

  proxy:
    <<: *confined
    image: docker.io/library/haproxy:2.6
    depends_on: [replica-1, replica-2, replica-3]
    ports:
      # Turn on TLS in haproxy.cfg before you publish beyond loopback: requests carry the token.
      - ${PUBLISH:-127.0.0.1:8080}:8080
    volumes:
      - ./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro
    stop_grace_period: 70s
