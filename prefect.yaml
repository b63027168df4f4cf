# The deployments and their schedules. `trinos serve` reads this file, and so does `prefect deploy --all`.
#
# There is no concurrency_limit: a server that crashes can leave its slot taken for good. The flows
# hold locks of their own, which the system frees when a process dies.
name: trinos

# Runs start in a temporary folder, so the workspace is fixed when deploying, as an absolute path:
# TRINOS_HOME, else ./trinos-data.
build:
  - trinos.cli.deployments.find_workspace:
      id: workspace

# The flows come from the installed package, so there is no code to fetch.
pull: []

# `trinos serve` reads two tags: it leaves needs-token unscheduled without a token, and starts always-on at once.
definitions:
  common: &common
    work_pool:
      name: trinos
    parameters:
      home: "{{ workspace.home }}"

deployments:
  - <<: *common
    name: nightly
    description: Retrain both models and publish the summaries. Skipped when nothing is new.
    entrypoint: trinos.flows.nightly.nightly
    schedules:
      - {slug: nightly, cron: "0 2 * * *", timezone: America/Bogota}

  - <<: *common
    name: weekly-sweep
    description: The nightly run, trying every number of topics afresh.
    entrypoint: trinos.flows.nightly.nightly
    parameters:
      home: "{{ workspace.home }}"
      full_sweep: true
    schedules:
      - {slug: weekly, cron: "0 4 * * 0", timezone: America/Bogota}

  - <<: *common
    name: compliance
    description: Erase the collected posts that X reports as deleted, and hide those out of sight. Skipped without a token.
    entrypoint: trinos.flows.compliance.compliance
    schedules:
      - {slug: daily, cron: "10 0 * * *", timezone: America/Bogota}

  - <<: *common
    name: inbox
    description: Load the files that are new or changed in the workspace's inbox folder.
    entrypoint: trinos.flows.inbox.inbox
    schedules:
      - {slug: often, cron: "3-59/5 * * * *", timezone: America/Bogota}

  - <<: *common
    name: stream
    description: Collect posts from X until stopped. The schedule starts it again if it has ended.
    entrypoint: trinos.flows.keep_streaming.keep_streaming
    tags: [needs-token, always-on]
    schedules:
      - {slug: restart, cron: "*/15 * * * *", timezone: America/Bogota}

  - <<: *common
    name: backfill
    description: Search X for a range of days, or for the stream's gaps. Runs only on demand.
    entrypoint: trinos.flows.backfill.backfill
    tags: [needs-token]
