<?xml version="1.0" encoding="UTF-8"?>
<!-- Builds the Rust library for this machine, and puts it where the loader looks. -->
<project default="embed">
  <condition property="native.system" value="windows"><os family="windows"/></condition>
  <condition property="native.system" value="macos"><os family="mac"/></condition>
  <condition property="native.system" value="linux-musl"><available file="/etc/alpine-release"/></condition>
  <property name="native.system" value="linux-gnu"/>
  <condition property="native.cpu" value="aarch64" else="x86_64"><os arch="aarch64"/></condition>
  <condition property="native.file" value="mcp_graft.dll"><os family="windows"/></condition>
  <condition property="native.file" value="libmcp_graft.dylib"><os family="mac"/></condition>
  <property name="native.file" value="libmcp_graft.so"/>
  <condition property="cargo.folder" value="debug" else="${cargo.profile}">
    <equals arg1="${cargo.profile}" arg2="dev"/>
  </condition>

  <property name="native.folder" location="${project.build.outputDirectory}/io/github/mcpgraft/internal/bridge"/>

  <target name="cargo" unless="native.library">
    <exec executable="cargo" dir=".." failonerror="true">
      <arg line="build --quiet --locked --package graft-bridge --target-dir target --profile ${cargo.profile}"/>
    </exec>
    <property name="native.library" location="../target/${cargo.folder}/${native.file}"/>
  </target>

  <target name="embed" depends="cargo">
    <!-- A release may have left other platforms' libraries, which would go stale. -->
    <delete><fileset dir="${native.folder}" includes="*/*mcp_graft.*"/></delete>
    <copy file="${native.library}" overwrite="true" tofile="${native.folder}/${native.system}-${native.cpu}/${native.file}"/>
  </target>

  <!-- For release/build, which has cross-compiled them. -->
  <target name="embed-all">
    <copy todir="${native.folder}" overwrite="true"><fileset dir="../target/dist/packed"/></copy>
  </target>
</project>
