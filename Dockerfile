FROM python:3.12-slim-bookworm AS build
RUN python -m venv /opt/bakeoff
ENV PATH=/opt/bakeoff/bin:$PATH PIP_NO_CACHE_DIR=1
WORKDIR /source
COPY requirements requirements
RUN pip install --requirement requirements/base.txt
COPY . .
# dev.txt pins the s3 extra. As a constraint, it installs nothing by itself.
RUN pip install --constraint requirements/dev.txt ".[s3]"

FROM python:3.12-slim-bookworm
# Bubblewrap is the sandbox of scoring programs. The paper's PDF plots embed the fonts.
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        bubblewrap fontconfig fonts-arphic-uming fonts-liberation \
    && rm -rf /var/lib/apt/lists
# The image comes without bytecode, and a program cannot write any, so each call would compile again.
RUN python -m compileall -q -x '/(tests?|lib2to3|site-packages)/' /usr/local/lib/python3.12
RUN useradd --uid 10001 --create-home bakeoff \
    && install -d -o bakeoff -g bakeoff -m 700 /data /data/environments
COPY --from=build /opt/bakeoff /opt/bakeoff
ENV PATH=/opt/bakeoff/bin:$PATH BAKEOFF_DATA_DIR=/data
USER bakeoff
VOLUME /data
EXPOSE 8000
CMD ["bakeoff", "serve", "--host", "0.0.0.0", "--port", "8000"]
