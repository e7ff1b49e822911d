# Untried: no container runtime was available where this was written.
FROM python:3.12-slim
COPY . /src
RUN pip install --no-cache-dir '/src[fast]' && rm -r /src \
    && useradd --system tagyose && install -d -o tagyose -m 700 /data
USER tagyose
WORKDIR /data
VOLUME /data
ENTRYPOINT ["tagyose"]
CMD ["serve"]
