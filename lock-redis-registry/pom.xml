<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.exclusiveschedule</groupId>
    <artifactId>exclusive-schedule</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>lock-redis-registry</artifactId>
  <name>lock-redis-registry</name>
  <description>The backend that also holds a Spring Integration RedisLockRegistry lock.</description>

  <dependencies>
    <dependency>
      <groupId>io.exclusiveschedule</groupId>
      <artifactId>lock-api</artifactId>
    </dependency>
  </dependencies>
</project>
