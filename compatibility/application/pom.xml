<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.exclusiveschedule.compatibility</groupId>
    <artifactId>compatibility</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>application</artifactId>
  <description>An ordinary application with jobs and no backend yet.</description>

  <dependencies>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter</artifactId>
    </dependency>
    <dependency>
      <groupId>io.exclusiveschedule</groupId>
      <artifactId>lock-spring-aop</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
