# Build from the top of the checkout: docker build --file deploy/Dockerfile --tag readassist .
FROM python:3.11-bookworm AS build
ARG EXTRAS=neural,research,s3
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/root/.cache/pip \
    python -m venv /opt/readassist \
    && /opt/readassist/bin/pip install --constraint requirements.txt ".[${EXTRAS}]"

FROM python:3.11-slim-bookworm
# A new volume takes the owner of the folder that it is mounted on.
RUN useradd --uid 10001 --create-home readassist \
    && install -d -o readassist -g readassist -m 700 /data /data/files /data/backups /cache
COPY --from=build /opt/readassist /opt/readassist
ENV PATH=/opt/readassist/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    READASSIST_HOME=/data \
    HF_HOME=/cache
USER 10001
WORKDIR /data
EXPOSE 8000
ENTRYPOINT ["readassist"]
CMD ["web", "--host", "0.0.0.0"]
