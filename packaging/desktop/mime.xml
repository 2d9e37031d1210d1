<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-warpdesk-project">
    <comment>Warpdesk project</comment>
    <sub-class-of type="application/json"/>
    <icon name="warpdesk"/>
    <glob pattern="*.warpdesk"/>
  </mime-type>
  <mime-type type="text/x-cuda">
    <comment>CUDA C++ source code</comment>
    <sub-class-of type="text/x-c++src"/>
    <glob pattern="*.cu"/>
    <glob pattern="*.cuh"/>
  </mime-type>
  <mime-type type="text/x-ptx">
    <comment>PTX assembly code</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.ptx"/>
  </mime-type>
  <mime-type type="application/x-cuda-binary">
    <comment>CUDA device binary</comment>
    <glob pattern="*.cubin"/>
    <glob pattern="*.fatbin"/>
  </mime-type>
  <mime-type type="application/x-cudafy-module">
    <comment>CUDAfy module</comment>
    <sub-class-of type="application/xml"/>
    <glob pattern="*.cdfy"/>
  </mime-type>
</mime-info>
