import django.db.models.deletion
import uuid
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Collection',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100, unique=True)),
                ('key', models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ('language', models.CharField(default='english', max_length=20)),
                ('is_sample', models.BooleanField(default=False)),
                ('revision', models.PositiveIntegerField(default=0)),
                ('size', models.PositiveIntegerField(default=0)),
                ('missing_abstracts', models.PositiveIntegerField(default=0)),
                ('years', models.JSONField(default=list)),
                ('categories', models.JSONField(default=list)),
                ('harvested', models.JSONField(default=dict)),
                ('updated_at', models.DateTimeField(auto_now=True)),
            ],
            options={
                'ordering': ['name'],
            },
        ),
        migrations.CreateModel(
            name='IndexRecord',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.UUIDField(unique=True)),
                ('revision', models.PositiveIntegerField()),
                ('language', models.CharField(max_length=20)),
                ('normalization', models.CharField(max_length=10)),
                ('size', models.PositiveIntegerField()),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('collection', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='indexes', to='search.collection')),
            ],
        ),
        migrations.CreateModel(
            name='IngestRecord',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('origin', models.TextField()),
                ('counts', models.JSONField()),
                ('notes', models.JSONField()),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('collection', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='ingests', to='search.collection')),
            ],
            options={
                'ordering': ['-pk'],
            },
        ),
        migrations.CreateModel(
            name='TopicModel',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.UUIDField(unique=True)),
                ('kind', models.CharField(choices=[('lda', 'LDA'), ('ctm', 'Correlated topics'), ('pam', 'Pachinko allocation'), ('author-topic', 'Author-topic')], max_length=20)),
                ('n_topics', models.PositiveIntegerField()),
                ('settings', models.JSONField()),
                ('perplexity', models.FloatField(null=True)),
                ('coherence', models.FloatField()),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('chosen', models.DateTimeField(null=True)),
                ('names', models.JSONField(default=dict)),
                ('hidden', models.JSONField(default=list)),
                ('index', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='topic_models', to='search.indexrecord')),
            ],
        ),
        migrations.CreateModel(
            name='ReadingListEntry',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('reader', models.CharField(max_length=40)),
                ('paper', models.TextField()),
                ('collection', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='search.collection')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('reader', 'collection', 'paper'), name='listed_once')],
            },
        ),
    ]
