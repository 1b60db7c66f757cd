<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.exclusiveschedule.compatibility</groupId>
    <artifactId>compatibility</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>slices</artifactId>
  <description>An application with JPA and a controller, tested in Boot's slices.</description>

  <dependencies>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-web</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-data-jpa</artifactId>
    </dependency>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.exclusiveschedule</groupId>
      <artifactId>lock-spring-aop</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.exclusiveschedule</groupId>
      <artifactId>lock-jdbc</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-test</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.exclusiveschedule</groupId>
      <artifactId>lock-spring-test</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <!-- Boot 4 has a jar for each slice. For Boot 3, ../run also rewrites the two imports. -->
    <profile>
      <id>boot-4</id>
      <activation>
        <property>
          <name>boot.version</name>
          <value>!3.5.16</value>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>org.springframework.boot</groupId>
          <artifactId>spring-boot-data-jpa-test</artifactId>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>org.springframework.boot</groupId>
          <artifactId>spring-boot-webmvc-test</artifactId>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
