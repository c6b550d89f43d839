<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="garden" tilewidth="16" tileheight="16" tilecount="72" columns="8">
 <image source="garden.png" width="128" height="144"/>
 <tile id="0" type="lawn" probability="6"/>
 <tile id="1" type="path" probability="0.5"/>
 <tile id="2" type="path" probability="0.5"/>
 <tile id="3" type="path"/>
 <tile id="4" type="path" probability="0.5"/>
 <tile id="5" type="path" probability="0.02"/>
 <tile id="6" type="path"/>
 <tile id="7" type="path" probability="0.25"/>
 <tile id="8" type="path" probability="0.5"/>
 <tile id="9" type="path"/>
 <tile id="10" type="path" probability="0.02"/>
 <tile id="11" type="path" probability="0.25"/>
 <tile id="12" type="path"/>
 <tile id="13" type="path" probability="0.25"/>
 <tile id="14" type="path" probability="0.25"/>
 <tile id="15" type="path" probability="0.4"/>
 <tile id="16" type="lawn" probability="0.6"/>
 <tile id="17" type="pond" probability="0.3">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="18" type="pond" probability="0.3">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="19" type="pond" probability="0.6">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="20" type="pond" probability="0.3">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="21" type="pond" probability="0.02">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="22" type="pond" probability="0.6">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="23" type="pond" probability="0.15">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="24" type="pond" probability="0.3">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="25" type="pond" probability="0.6">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="26" type="pond" probability="0.02">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="27" type="pond" probability="0.15">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="28" type="pond" probability="0.6">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="29" type="pond" probability="0.15">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="30" type="pond" probability="0.15">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="31" type="pond">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="32" type="hedge"/>
 <tile id="33" type="hedge"/>
 <tile id="34" type="hedge"/>
 <tile id="35" type="hedge"/>
 <tile id="36" type="hedge"/>
 <tile id="37" type="hedge"/>
 <tile id="38" type="hedge"/>
 <tile id="39" type="hedge"/>
 <tile id="40" type="hedge"/>
 <tile id="41" type="hedge"/>
 <tile id="42" type="hedge"/>
 <tile id="43" type="hedge"/>
 <tile id="44" type="hedge"/>
 <tile id="45" type="hedge"/>
 <tile id="46" type="hedge"/>
 <tile id="47" type="hedge"/>
 <tile id="48" type="oak"/>
 <tile id="49" type="oak"/>
 <tile id="50" type="oak"/>
 <tile id="51" type="oak"/>
 <tile id="52" type="cherry"/>
 <tile id="53" type="cherry"/>
 <tile id="54" type="cherry"/>
 <tile id="55" type="cherry"/>
 <tile id="56" type="fountain"/>
 <tile id="57" type="fountain"/>
 <tile id="58" type="fountain"/>
 <tile id="59" type="fountain"/>
 <tile id="60" type="yew"/>
 <tile id="61" type="roses"/>
 <tile id="62" type="roses"/>
 <tile id="63" type="bench"/>
 <tile id="64" type="statue"/>
 <tile id="65" type="lily"/>
 <tile id="66" type="flowerbed"/>
 <tile id="67" type="flowerbed"/>
 <tile id="68" type="flowerbed"/>
 <wangsets>
  <wangset name="Ground" type="corner" tile="0">
   <wangcolor name="Grass" color="#86bd5a" tile="0" probability="1"/>
   <wangcolor name="Paving" color="#d2c4a4" tile="15" probability="1"/>
   <wangcolor name="Water" color="#56a5d8" tile="31" probability="1"/>
   <wangtile tileid="0" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="1" wangid="0,1,0,1,0,1,0,2"/>
   <wangtile tileid="2" wangid="0,2,0,1,0,1,0,1"/>
   <wangtile tileid="3" wangid="0,2,0,1,0,1,0,2"/>
   <wangtile tileid="4" wangid="0,1,0,2,0,1,0,1"/>
   <wangtile tileid="5" wangid="0,1,0,2,0,1,0,2"/>
   <wangtile tileid="6" wangid="0,2,0,2,0,1,0,1"/>
   <wangtile tileid="7" wangid="0,2,0,2,0,1,0,2"/>
   <wangtile tileid="8" wangid="0,1,0,1,0,2,0,1"/>
   <wangtile tileid="9" wangid="0,1,0,1,0,2,0,2"/>
   <wangtile tileid="10" wangid="0,2,0,1,0,2,0,1"/>
   <wangtile tileid="11" wangid="0,2,0,1,0,2,0,2"/>
   <wangtile tileid="12" wangid="0,1,0,2,0,2,0,1"/>
   <wangtile tileid="13" wangid="0,1,0,2,0,2,0,2"/>
   <wangtile tileid="14" wangid="0,2,0,2,0,2,0,1"/>
   <wangtile tileid="15" wangid="0,2,0,2,0,2,0,2"/>
   <wangtile tileid="16" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="17" wangid="0,1,0,1,0,1,0,3"/>
   <wangtile tileid="18" wangid="0,3,0,1,0,1,0,1"/>
   <wangtile tileid="19" wangid="0,3,0,1,0,1,0,3"/>
   <wangtile tileid="20" wangid="0,1,0,3,0,1,0,1"/>
   <wangtile tileid="21" wangid="0,1,0,3,0,1,0,3"/>
   <wangtile tileid="22" wangid="0,3,0,3,0,1,0,1"/>
   <wangtile tileid="23" wangid="0,3,0,3,0,1,0,3"/>
   <wangtile tileid="24" wangid="0,1,0,1,0,3,0,1"/>
   <wangtile tileid="25" wangid="0,1,0,1,0,3,0,3"/>
   <wangtile tileid="26" wangid="0,3,0,1,0,3,0,1"/>
   <wangtile tileid="27" wangid="0,3,0,1,0,3,0,3"/>
   <wangtile tileid="28" wangid="0,1,0,3,0,3,0,1"/>
   <wangtile tileid="29" wangid="0,1,0,3,0,3,0,3"/>
   <wangtile tileid="30" wangid="0,3,0,3,0,3,0,1"/>
   <wangtile tileid="31" wangid="0,3,0,3,0,3,0,3"/>
  </wangset>
 </wangsets>
</tileset>
