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
</mime-info>
