# conda env create -f environment.yml && conda activate knncourse && knncourse start
name: knncourse
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - ipywidgets>=8.1,<9
  - jupyterlab>=4.4,<5
  - jupytext>=1.16,<2
  - matplotlib-base>=3.9,<4
  - nbgrader>=0.9.5,<0.10
  - nbval>=0.11,<0.12
  - numba>=0.68,<1
  - numpy>=2.0,<3
  - pytest>=8,<10
  - scikit-learn>=1.6,<2
  - pip
  - pip:
      # The course itself, and the rest of what pyproject.toml lists.
      - --editable .
