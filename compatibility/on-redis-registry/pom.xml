<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.exclusiveschedule.compatibility</groupId>
    <artifactId>compatibility</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>on-redis-registry</artifactId>
  <description>The application on RedisLockRegistry.</description>

  <dependencies>
    <dependency>
      <groupId>io.exclusiveschedule.compatibility</groupId>
      <artifactId>application</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-data-redis</artifactId>
    </dependency>
    <dependency>
      <groupId>io.exclusiveschedule</groupId>
      <artifactId>lock-redis-registry</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
