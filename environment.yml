name: mlfin
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - numpy>=2.0,<2.4
  - pandas>=2.2,<3
  - scipy>=1.13
  - scikit-learn>=1.6
  - matplotlib>=3.9
  - openpyxl>=3.1
  - ipywidgets>=7.7
  - jupyterlab>=4.2
