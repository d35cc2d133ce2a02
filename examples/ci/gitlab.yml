# Copy this job into .gitlab-ci.yml, and set two CI/CD variables:
#   CONFORM_ARCHIVE  the URL where you keep the kit's Linux archive (see docs/install.md)
#   CONFORM_SHA256   that archive's digest, from SHA256SUMS
conform:
  # Any image will do that runs your adapter and has curl, tar and sha256sum.
  image: buildpack-deps:stable-curl
  variables:
    # It is split at spaces. If it is empty, the job fails.
    CONFORM_COMMAND: ./adapter
  script:
    - mkdir -p .conform-kit conform-reports
    - curl --fail --silent --show-error --location --output .conform-kit/kit.tar.gz --url "${CONFORM_ARCHIVE:?set this variable}"
    - echo "${CONFORM_SHA256:?set this variable}  .conform-kit/kit.tar.gz" | sha256sum -c
    - tar -C .conform-kit --strip-components 1 -xzf .conform-kit/kit.tar.gz
    - >-
      .conform-kit/conform run --require diff,verify,v3 --known-failures known-failures.txt
      --report junit=conform-reports/junit.xml
      --report json=conform-reports/report.json
      --report html=conform-reports/report.html
      -- $CONFORM_COMMAND
  artifacts:
    when: always
    paths: [conform-reports]
    reports:
      junit: conform-reports/junit.xml
