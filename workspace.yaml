load_from:
  - python_module: judgments_dagster.definitions
