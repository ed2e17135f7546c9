{% if is_alone %}
# One pipeline for each push, with every job in it.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS
      when: never
    - when: always

{% endif %}
commit-guard:
  image: python:3.13
{% if not is_alone %}
  # GitLab makes no pipeline of .post jobs alone. So this job joins the pipelines that you have,
  # and cannot form one that lets a merge pass without your tests.
  stage: .post
{% endif %}
  needs: [] # start at once
  inherit:
    default: [tags] # a default before_script or cache could bring in the branch's code
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" || $CI_PIPELINE_SOURCE == "push"
    - if: $CI_COMMIT_BRANCH && $CI_COMMIT_BRANCH != $CI_DEFAULT_BRANCH
  script:
    # Python's -I keeps the checkout off the import path.
{% if is_same_site %}
    # The job's own token lets it read a private copy.
    - python -I -m pip install --quiet {{ source.requirement | replace("://", "://gitlab-ci-token:${CI_JOB_TOKEN}@") }} # v{{ version }}
{% else %}
    - python -I -m pip install --quiet {{ source.requirement }} # v{{ version }}
{% endif %}
    - python -I -m commit_guard ci --format gitlab --output commit-guard.json
  artifacts:
    when: always
    reports:
      codequality: commit-guard.json
