-- A table with an index, a join, a grouping and a sort.
create table item(id integer primary key, kind text, weight real);
create index by_kind on item(kind);
with recursive n(i) as (select 1 union all select i + 1 from n where i < 600)
  insert into item select i, 'k' || (i * 7919 % 37), i * 31 % 101 / 4.0 from n;
select kind, count(*), avg(weight) from item group by kind order by 3 desc, 1 limit 3;
select count(*) from item a join item b on a.kind = b.kind and a.weight < b.weight where a.id < 120;
update item set weight = weight + 1 where kind like 'k1%';
select sum(weight) from item;
