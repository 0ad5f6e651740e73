# conda env create -f environment.yml && conda activate knncourse && knncourse start
name: knncourse
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - pip
  - pip:
      # The course itself, and all that pyproject.toml lists.
      - --editable .
