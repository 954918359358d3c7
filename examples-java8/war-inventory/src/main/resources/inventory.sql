CREATE TABLE product (
  id INT PRIMARY KEY, name VARCHAR(40), price DECIMAL(10, 2), status INT, supplierToken VARCHAR(40));
CREATE TABLE history (productId INT, note VARCHAR(200));

INSERT INTO product VALUES
  (1, 'Green tea 绿茶', 12.50, 1, 'sample-token'),
  (2, 'Black tea 红茶', 11.00, 1, 'sample-token'),
  (3, 'Jasmine tea 茉莉花茶', 14.80, 1, 'sample-token'),
  (4, 'Teapot', 89.00, 1, 'sample-token'),
  (5, 'Kettle', 129.90, 1, 'sample-token');
