<tileset name="set" tilewidth="2" tileheight="2" margin="0" spacing="0">
  <image source="sheet.png"/>
  <tile id="1"><properties><property name="solid" type="bool" value="true"/></properties></tile>
  <tile id="2"><objectgroup><object x="1" width="1" height="2"/></objectgroup></tile>
</tileset>
