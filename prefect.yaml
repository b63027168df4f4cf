# The deployments and their schedules. `trinos serve` reads this file, and so does `prefect deploy --all`.
name: trinos

# The flows come from the installed package, so there is no code to fetch.
pull: []

deployments:
  - name: nightly
    description: Retrain both models and publish the summaries. Ends at once when nothing is new.
    entrypoint: trinos.flows.nightly.nightly
    parameters:
      home: "{{ $TRINOS_HOME }}"
    schedules:
      - cron: "0 2 * * *"
        timezone: America/Bogota
    concurrency_limit:
      limit: 1
      collision_strategy: CANCEL_NEW
    work_pool:
      name: trinos
