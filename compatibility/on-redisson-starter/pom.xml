<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.exclusiveschedule.compatibility</groupId>
    <artifactId>compatibility</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>on-redisson-starter</artifactId>
  <description>Only resolved, by ../gradle/run: of two versions at the same depth, Maven takes the first.</description>

  <dependencies>
    <dependency>
      <groupId>io.exclusiveschedule</groupId>
      <artifactId>lock-redisson</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.redisson</groupId>
      <artifactId>redisson-spring-boot-starter</artifactId>
      <version>${redisson.version}</version>
    </dependency>
  </dependencies>
</project>
