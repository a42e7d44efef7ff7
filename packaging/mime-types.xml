<?xml version="1.0" encoding="UTF-8"?>
<!-- shared-mime-info 2.2 knows the other formats that get thumbnails. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="model/x-ply">
    <comment>PLY 3D model</comment>
    <magic>
      <match type="string" value="ply\nformat " offset="0"/>
      <match type="string" value="ply\r\nformat " offset="0"/>
    </magic>
    <glob pattern="*.ply"/>
  </mime-type>
  <mime-type type="model/step">
    <comment>STEP 3D model</comment>
    <magic>
      <match type="string" value="ISO-10303-21;" offset="0"/>
    </magic>
    <glob pattern="*.step"/>
    <glob pattern="*.stp"/>
  </mime-type>
  <mime-type type="model/step+zip">
    <comment>STEP 3D model (compressed)</comment>
    <glob pattern="*.stpz"/>
  </mime-type>
  <mime-type type="model/x-gzstl">
    <comment>STL 3D model (gzip-compressed)</comment>
    <sub-class-of type="application/gzip"/>
    <glob pattern="*.stl.gz"/>
  </mime-type>
  <mime-type type="model/x-gzobj">
    <comment>OBJ 3D model (gzip-compressed)</comment>
    <sub-class-of type="application/gzip"/>
    <glob pattern="*.obj.gz"/>
  </mime-type>
  <mime-type type="model/x-gzply">
    <comment>PLY 3D model (gzip-compressed)</comment>
    <sub-class-of type="application/gzip"/>
    <glob pattern="*.ply.gz"/>
  </mime-type>
</mime-info>
