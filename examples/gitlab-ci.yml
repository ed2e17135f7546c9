# Copy this job into .gitlab-ci.yml, and replace OWNER, and main with a commit id.
# If the file has no other job, remove `stage`.
commit-guard:
  image: python:3.13
  # GitLab makes no pipeline of .post jobs alone. So this job joins the pipelines that you have,
  # and cannot form one that lets a merge pass without your tests.
  stage: .post
  needs: [] # start at once
  inherit:
    default: [tags] # a default before_script or cache could bring in the branch's code
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" || $CI_PIPELINE_SOURCE == "push"
    - if: $CI_COMMIT_BRANCH && $CI_COMMIT_BRANCH != $CI_DEFAULT_BRANCH
  script:
    # Python's -I keeps the checkout off the import path.
    - python -I -m pip install --quiet git+https://github.com/OWNER/commit-guard@main
    - python -I -m commit_guard ci --format gitlab --output commit-guard.json
  artifacts:
    when: always
    reports:
      codequality: commit-guard.json
