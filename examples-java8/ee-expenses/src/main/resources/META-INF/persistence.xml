<?xml version="1.0" encoding="UTF-8"?>
<persistence xmlns="http://xmlns.jcp.org/xml/ns/persistence" version="2.1">
  <!-- In the server's default data source. -->
  <persistence-unit name="expenses">
    <properties>
      <property name="javax.persistence.schema-generation.database.action" value="drop-and-create"/>
      <property name="javax.persistence.sql-load-script-source" value="META-INF/claims.sql"/>
    </properties>
  </persistence-unit>
</persistence>
