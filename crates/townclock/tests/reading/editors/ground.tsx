<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="ground" tilewidth="16" tileheight="16" objectalignment="topleft">
 <tile id="1"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="2">
  <properties><property name="enter_from" value="up"/><property name="exit_from" value="down"/></properties>
 </tile>
 <tile id="3"><objectgroup><object id="1" width="16" height="16"/></objectgroup></tile>
 <tile id="4" type="water"/>
 <tile id="5"><properties><property name="enter_from" value=""/></properties></tile>
 <tile id="6" type="place"/>
</tileset>
