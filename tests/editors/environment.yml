channels: [conda-forge]
dependencies:
  - code-server=4.114.0
  - nvim=0.12.2
  - font-ttf-ubuntu
  - font-ttf-source-code-pro
