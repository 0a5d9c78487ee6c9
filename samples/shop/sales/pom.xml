<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>example.shop</groupId>
    <artifactId>shop</artifactId>
    <version>1.0</version>
  </parent>
  <artifactId>sales</artifactId>
  <dependencies>
    <dependency>
      <groupId>example.shop</groupId>
      <artifactId>catalog</artifactId>
      <version>1.0</version>
    </dependency>
  </dependencies>
</project>
