<?xml version="1.0" encoding="UTF-8"?>
<beans xmlns="http://www.springframework.org/schema/beans"
       xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
       xmlns:jdbc="http://www.springframework.org/schema/jdbc"
       xmlns:tx="http://www.springframework.org/schema/tx"
       xsi:schemaLocation="
         http://www.springframework.org/schema/beans http://www.springframework.org/schema/beans/spring-beans.xsd
         http://www.springframework.org/schema/jdbc http://www.springframework.org/schema/jdbc/spring-jdbc.xsd
         http://www.springframework.org/schema/tx http://www.springframework.org/schema/tx/spring-tx.xsd">
  <jdbc:embedded-database id="dataSource" type="H2">
    <jdbc:script location="classpath:inventory.sql" encoding="UTF-8"/>
  </jdbc:embedded-database>

  <bean id="transactionManager" class="org.springframework.jdbc.datasource.DataSourceTransactionManager">
    <constructor-arg ref="dataSource"/>
  </bean>
  <tx:annotation-driven/>

  <bean id="sqlSessionFactory" class="org.mybatis.spring.SqlSessionFactoryBean">
    <property name="dataSource" ref="dataSource"/>
    <property name="plugins">
      <bean class="com.github.pagehelper.PageInterceptor">
        <property name="properties" value="helperDialect=h2"/>
      </bean>
    </property>
  </bean>
  <bean id="productMapper" class="org.mybatis.spring.mapper.MapperFactoryBean">
    <property name="mapperInterface" value="com.example.inventory.ProductMapper"/>
    <property name="sqlSessionFactory" ref="sqlSessionFactory"/>
  </bean>

  <bean id="productService" class="com.example.inventory.ProductServiceImpl">
    <constructor-arg ref="productMapper"/>
  </bean>
</beans>
