<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Likely mistakes and the public API's Javadoc. Layout belongs to google-java-format. -->
<module name="Checker">
  <property name="charset" value="UTF-8"/>
  <module name="FileLength">
    <property name="max" value="500"/>
  </module>
  <module name="SuppressWarningsFilter"/>

  <module name="TreeWalker">
    <module name="SuppressWarningsHolder"/>
    <module name="AvoidStarImport"/>
    <module name="UnusedImports"/>
    <module name="UnusedLocalVariable"/>
    <module name="NeedBraces"/>
    <module name="EmptyStatement"/>
    <module name="EmptyCatchBlock"/>
    <module name="FallThrough"/>
    <module name="EqualsHashCode"/>
    <module name="StringLiteralEquality"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="SimplifyBooleanReturn"/>
    <module name="ModifierOrder"/>
    <module name="UpperEll"/>
    <module name="TypeName"/>
    <module name="TodoComment">
      <property name="format" value="TODO|FIXME|@author"/>
    </module>
    <module name="MethodLength">
      <property name="max" value="100"/>
    </module>

    <module name="MissingJavadocType">
      <property name="id" value="api"/>
    </module>
    <module name="MissingJavadocMethod">
      <property name="id" value="api"/>
    </module>
  </module>

  <module name="SuppressionSingleFilter">
    <property name="id" value="api"/>
    <property name="files" value="[\\/](internal|src[\\/]test)[\\/]|^(?!.*java-bindings)"/>
  </module>

  <!-- A builder is one long list of settings, each a line of code under its Javadoc. -->
  <module name="SuppressionSingleFilter">
    <property name="checks" value="FileLength"/>
    <property name="files" value="mcpgraft[\\/](McpServer|ToolBuilder)\.java$"/>
  </module>
</module>
