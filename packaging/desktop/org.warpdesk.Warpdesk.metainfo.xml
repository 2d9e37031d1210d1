<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.warpdesk.Warpdesk</id>
  <name>Warpdesk</name>
  <summary>Edit, compile, inspect and run GPU kernels</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT AND GPL-3.0-only</project_license>
  <developer_name>The Warpdesk authors</developer_name>
  <description>
    <p>
      Warpdesk is a workbench for CUDA C++, PTX and OpenCL C. It shows a kernel's PTX, machine code, registers, spills
      and occupancy while you type, with or without a GPU.
    </p>
    <p>
      Kernels run on a GPU, on this machine or through ssh or Slurm, or on an emulator that finds races and accesses
      out of bounds. Advice and hardware counters say why a kernel is slow, and a sweep finds its fastest variant.
    </p>
  </description>
  <launchable type="desktop-id">warpdesk.desktop</launchable>
  <provides>
    <binary>warpdesk</binary>
    <binary>warpdesk-cli</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
